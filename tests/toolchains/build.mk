.PHONY: check-toolchains

check-toolchains: all ## Test --phases with many compilers; CELLS picks some
	BUILD=$(BUILD) tests/toolchains/run $(CELLS)
