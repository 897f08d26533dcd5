.PHONY: check-toolchains

check-toolchains: all ## Test with many compilers and C libraries
	BUILD=$(BUILD) tests/toolchains/run $(CELLS)
	$(if $(CELLS),,BUILD=$(BUILD) tests/toolchains/systems)
