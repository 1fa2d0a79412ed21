# Simulation studies and the reproduction of the thesis.
