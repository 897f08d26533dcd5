/* Takes control in and out of outer() and inner() in the way that argv[1]
 * names. */

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define HOOKED __attribute__((noinline))

typedef void action(void);

static _Atomic long inner_calls;
static volatile int after_call; /* keeps calls from becoming jumps */

static HOOKED void inner(action *act)
{
	inner_calls++;
	if (act)
		act();
	after_call = 1;
}

static HOOKED void outer(action *act)
{
	inner(act);
	after_call = 2;
}

HOOKED void uncalled(void)
{
	puts("never");
}

static void nap(void)
{
	usleep(20 * 1000);
}

/* No phase that has ended may seem to last through this. */
static void linger(void)
{
	usleep(300 * 1000);
}

static void work(void)
{
	enum {
		SIZE = 32 << 20
	};
	char *pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
	                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct timespec used = { 0 };

	memset(pages, 1, SIZE);
	while (used.tv_sec == 0 && used.tv_nsec < 60 * 1000 * 1000)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	usleep(50 * 1000);
}

static void measure(void)
{
	outer(work);
}

static void repeat(void)
{
	for (int i = 0; i < 200 * 1000; i++)
		outer(NULL);
}

static sigjmp_buf target;

static void jump(void)
{
	siglongjmp(target, 1);
}

static void jump_out(void)
{
	for (volatile int i = 0; i < 3000; i++) {
		if (!sigsetjmp(target, 0))
			outer(jump);
	}
	linger();
}

static _Thread_local int levels_left;

static void descend(void)
{
	if (--levels_left > 0)
		inner(descend);
	else
		nap();
}

static void recurse(void)
{
	levels_left = 50 * 1000;
	outer(descend);
}

static void *act_on_thread(void *act)
{
	((action *)act)();
	return NULL;
}

static pthread_t start_thread(action *act, size_t stack_size)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, stack_size);
	pthread_create(&thread, &attributes, act_on_thread, act);
	return thread;
}

static void nap_and_repeat(void)
{
	pthread_setname_np(pthread_self(), "worker");
	outer(nap);
	repeat();
}

static void threads(void)
{
	pthread_t all[4];

	for (int i = 0; i < 4; i++)
		all[i] = start_thread(nap_and_repeat, 1 << 20);
	for (int i = 0; i < 4; i++)
		pthread_join(all[i], NULL);
}

static sem_t entered;

static void wait_for_ever(void)
{
	sem_post(&entered);
	for (;;)
		pause();
}

static void leave_thread(void)
{
	pthread_exit(NULL);
}

static void say(void *text)
{
	puts(text);
}

static void exit_inside(void)
{
	pthread_cleanup_push(say, "exited");
	outer(leave_thread);
	pthread_cleanup_pop(0);
}

static void block_inside(void)
{
	pthread_cleanup_push(say, "cancelled");
	outer(wait_for_ever);
	pthread_cleanup_pop(0);
}

static pthread_t start_blocked_thread(void)
{
	pthread_t thread = start_thread(block_inside, 1 << 20);

	sem_wait(&entered);
	return thread;
}

static void end_threads(void)
{
	pthread_join(start_thread(exit_inside, 1 << 20), NULL);

	pthread_t blocked = start_blocked_thread();
	pthread_cancel(blocked);
	pthread_join(blocked, NULL);
	linger();
}

static void on_alarm(int signal)
{
	(void)signal;
	outer(NULL);
}

/* Most signals arrive inside a hook. The handler has a stack of its own. */
static void signals(void)
{
	stack_t stack = { .ss_sp = malloc(64 << 10), .ss_size = 64 << 10 };
	struct sigaction handling = { .sa_handler = on_alarm,
		                      .sa_flags = SA_ONSTACK };

	sigaltstack(&stack, NULL);
	sigaction(SIGALRM, &handling, NULL);
	ualarm(200, 200);
	repeat();
	ualarm(0, 0);
}

static void jump_on_alarm(int signal)
{
	(void)signal;
	jump();
}

/* Most of these jumps leave a hook half done. */
static void jump_from_handlers(void)
{
	static volatile int jumps;

	signal(SIGALRM, jump_on_alarm);
	sigsetjmp(target, 1);
	if (jumps++ < 2000) {
		ualarm(50, 0);
		for (;;)
			outer(NULL);
	}
	outer(nap);
	linger();
}

static void recurse_a_little(void)
{
	levels_left = 200;
	outer(descend);
}

static void tiny_stack(void)
{
	pthread_join(start_thread(recurse_a_little, PTHREAD_STACK_MIN), NULL);
}

static ucontext_t scheduler, coroutine;

static void yield(void)
{
	swapcontext(&coroutine, &scheduler);
}

static void resume(void)
{
	swapcontext(&scheduler, &coroutine);
}

/* Nothing can be read above its stack, and its first function is hooked. */
static void coroutines(void)
{
	enum {
		SIZE = 64 << 10
	};
	char *stack = mmap(NULL, 2 * SIZE, PROT_NONE,
	                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	mprotect(stack, SIZE, PROT_READ | PROT_WRITE);
	getcontext(&coroutine);
	coroutine.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = SIZE };
	coroutine.uc_link = &scheduler;
	makecontext(&coroutine, (action *)outer, 1, yield);
	outer(resume);
	outer(resume);
}

static pid_t child;

static void split(void)
{
	child = fork();
}

static void fork_inside(void)
{
	outer(NULL);
	outer(split);
	if (child == 0) {
		outer(nap);
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

static void fail_to_exec(void)
{
	execl("/", "/", NULL);
}

static void become_other(void)
{
	execl("/proc/self/exe", "flows", "repeat", NULL);
}

static void exec_inside(void)
{
	outer(fail_to_exec);
	outer(become_other);
}

static void exit_now(void)
{
	nap();
	exit(7);
}

static void at_exit(void)
{
	outer(NULL);
}

static void exit_inside_both(void)
{
	atexit(at_exit);
	start_blocked_thread();
	outer(exit_now);
}

static void die(void)
{
	nap();
	raise(SIGKILL);
}

static void killed(void)
{
	outer(die);
}

static void aborted(void)
{
	repeat();
	outer(abort);
}

static void plugins(void)
{
	for (int i = 0; i < 3; i++) {
		void *plugin =
			dlopen(i == 1 ? "./second.so" : "./first.so", RTLD_NOW);
		int (*answer)(int) = dlsym(plugin, "plugin_answer");

		printf("%d\n", answer(i));
		dlclose(plugin);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		action *act;
	} ways[] = {
		{ "measure", measure },
		{ "repeat", repeat },
		{ "longjmp", jump_out },
		{ "recurse", recurse },
		{ "threads", threads },
		{ "end-threads", end_threads },
		{ "signals", signals },
		{ "signal-jumps", jump_from_handlers },
		{ "tiny-stack", tiny_stack },
		{ "coroutines", coroutines },
		{ "fork", fork_inside },
		{ "exec", exec_inside },
		{ "exit", exit_inside_both },
		{ "kill", killed },
		{ "abort", aborted },
		{ "plugins", plugins },
	};

	sem_init(&entered, 0, 0);
	for (size_t i = 0; argc > 1 && i < sizeof ways / sizeof *ways; i++) {
		if (strcmp(argv[1], ways[i].name) == 0)
			ways[i].act();
	}
	printf("%ld\n", (long)inner_calls);
	return 0;
}
