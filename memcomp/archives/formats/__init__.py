"""One module for each family of logs. `memcomp.archives.detect` chooses among them."""
