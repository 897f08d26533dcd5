.PHONY: check-toolchains

check-toolchains: all ## Test --phases with many compilers
	BUILD=$(BUILD) tests/toolchains/run $(CELLS)
