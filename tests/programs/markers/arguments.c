/* Passes and returns every kind of value through functions called take_*. */

#include <alloca.h>
#include <complex.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define HOOKED __attribute__((noinline))

typedef double two __attribute__((vector_size(16)));
typedef double four __attribute__((vector_size(32)));

struct pair {
	long whole;
	double real;
};

struct large {
	int items[5000];
};

static volatile int seed = 3;

HOOKED long take_integers(char a, short b, int c, long d, int e, long f, int g,
                          long h, char i)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h +
	       i * seed;
}

HOOKED double take_reals(float a, double b, double c, double d, double e,
                         double f, double g, double h, double i, float j)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h +
	       9 * i + j * (double)seed;
}

HOOKED long double complex take_extended(long double a, long double b)
{
	return a / seed + b / 7 * I;
}

HOOKED __int128 take_wide(__int128 a, __int128 b)
{
	return a * b * seed;
}

HOOKED struct pair take_pair(struct pair pair)
{
	return (struct pair){ pair.whole * seed, pair.real * seed };
}

HOOKED struct large take_large(int step, struct large large)
{
	for (int i = 1; i < 5000; i++)
		large.items[i] += large.items[i - 1] * step;
	return large;
}

HOOKED double take_list(int count, ...)
{
	double sum = 0;
	va_list list;

	va_start(list, count);
	while (count-- > 0) {
		sum += va_arg(list, int) * count;
		sum += va_arg(list, double) * count;
	}
	va_end(list);
	return sum;
}

HOOKED two take_vectors(two a, two b)
{
	return a * b + (double)seed;
}

HOOKED int take_errno(int next)
{
	int found = errno;

	errno = next;
	return found;
}

/* GCC sees which registers this spares, and keeps its caller's values there. */
static HOOKED int take_little(int a)
{
	return a * seed;
}

static HOOKED void keep_registers(void)
{
	long a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4;
	long f = seed + 5, g = seed + 6, h = seed + 7, i = seed + 8;
	double x = seed / 7.0, y = seed / 9.0;
	int result = take_little(seed);

	printf("%ld %a\n",
	       a * result + (b ^ c * result) + (d ^ e * result) +
	               (f ^ g * result) + (h ^ i * result),
	       x * result + y);
}

#ifdef __x86_64__
#define WITH_AVX __attribute__((target("avx")))

WITH_AVX HOOKED four take_avx(four a, four b, four c, four d, four e, four f,
                              four g, four h, four on_stack)
{
	return a + b * c + d * e + f * g + h * on_stack;
}

WITH_AVX static void use_avx(void)
{
	four v = { seed, seed + 1, seed + 2, seed + 3 };

	v = take_avx(v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6, v + 7, v + 8);
	printf("%a %a %a %a\n", v[0], v[1], v[2], v[3]);
}
#endif

static struct large large;

/* Two kinds of frame: one of a fixed size, and one that has grown. */
static HOOKED int from_fixed_frame(void)
{
	return take_large(1, large).items[4999];
}

static HOOKED int from_grown_frame(void)
{
	char *space = memset(alloca(seed * 100), seed, seed * 100);

	return take_large(space[seed] - 2, large).items[4999] + space[seed + 1];
}

static void print_all(void)
{
	int n = seed;
	long double complex extended = take_extended(n, n + 1);
	__int128 wide = take_wide((__int128)n << 70, n);
	struct pair pair = take_pair((struct pair){ n, n / 7.0 });
	two vector = take_vectors((two){ n, n + 1 }, (two){ n + 2, n + 3 });

	printf("%ld\n", take_integers(1, 2, n, 4, 5, 6, 7, 8, 9));
	printf("%a\n", take_reals(1, 2, n, 4, 5, 6, 7, 8, 9, 10));
	printf("%La %La\n", creall(extended), cimagl(extended));
	printf("%lx %lx\n", (long)(wide >> 64), (long)wide);
	printf("%ld %a %a %a\n", pair.whole, pair.real, vector[0], vector[1]);
	printf("%d %d\n", from_fixed_frame(), from_grown_frame());
	printf("%a\n", take_list(10, 1, .1, 2, .2, 3, .3, 4, .4, 5, .5, 6, .6,
	                         7, .7, 8, .8, 9, .9, n, n / 7.0));
	errno = EDOM;
	n = take_errno(ERANGE);
	printf("%d %d\n", n, errno);
	keep_registers();
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx"))
		use_avx();
#endif
}

int main(void)
{
	for (int i = 0; i < 5000; i++)
		large.items[i] = i % 101;
	for (int i = 0; i < 3; i++)
		print_all();
	return 0;
}
