"""Times every feature through each interface, beside its peers: `make bench`."""
