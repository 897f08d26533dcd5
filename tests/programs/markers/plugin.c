/* A library whose constructor and export both call a function of its own. */

static volatile int factor = 14;

static __attribute__((noinline)) int plugin_secret(int number)
{
	return number * factor;
}

__attribute__((constructor)) static void start(void)
{
	factor = plugin_secret(3);
}

int plugin_answer(int number)
{
	return plugin_secret(number) + factor;
}
