// Exceptions that pass through hooked functions, with destructors on the way.
#include <cstdio>
#include <stdexcept>
#include <unistd.h>

namespace demo
{

struct Witness {
	~Witness()
	{
		std::puts("destroyed");
	}
};

__attribute__((noinline)) void inner(int number)
{
	Witness witness;

	if (number % 2)
		throw std::runtime_error("odd");
}

__attribute__((noinline)) void outer(int number)
{
	try {
		inner(number);
	} catch (const std::exception &) {
		if (number == 3)
			throw;
	}
}

} // namespace demo

int main()
{
	for (int number = 0; number < 4; number++) {
		try {
			demo::outer(number);
		} catch (const std::exception &error) {
			std::puts(error.what());
		}
	}
	usleep(300 * 1000);
}
