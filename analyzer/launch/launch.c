#include "launch/launch.h"

#include "base/clock.h"
#include "format/phase_records.h"
#include "format/view.h"
#include "launch/machine.h"
#include "launch/sampler/sampler.h"
#include "launch/trace_file/records.h"
#include "launch/trace_file/run_records.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WATCH_INTERVAL_NS (250 * MILLISECOND)

/* How long we wait for orphans, such as mold's child, if idle or busy. */
#define IDLE_GRACE_NS (20 * MILLISECOND)
#define BUSY_GRACE_NS (200 * MILLISECOND)

/* One command, from its start to its end. */
struct launch {
	struct launcher *launcher;
	struct recording *recording; /* NULL if it is not traced */
	struct pt_stamp begin;
	struct buffer records;
	struct sampler *sampler;
	struct pids unrelated; /* children that are not part of this run */

	pid_t pid; /* 0 once it has ended */
	int stop_signal;
	int64_t stop_ns; /* when it stopped, or a guess in case it does */
	struct outcome outcome;
	int64_t end_ns;
};

int launcher_open(struct launcher *launcher, struct error *err)
{
	*launcher = (struct launcher){ 0 };
	/* Fill closed streams. O_CLOEXEC closes them for the command. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR | O_CLOEXEC);
	}
	if (library_load(&launcher->library, err) < 0)
		return -1;
	launcher->environment = environment_inherit();
	environment_set(&launcher->environment, PT_SUMMARY_VARIABLE, NULL);
	environment_preload(&launcher->environment, launcher->library.path);
	return 0;
}

/* Returns only on failure, with its errno. */
static int execute(const struct launch *launch, char *const *argv)
{
	const struct launcher *launcher = launch->launcher;

	signals_restore(&launcher->signals);
	if (launch->recording)
		launcher->library.launch(
			argv, launcher->environment.entries.items,
			launch->begin.process, launch->begin.time_ns);
	else
		execvp(argv[0], argv);
	return errno;
}

/*
 * Uses vfork because posix_spawn cannot restore an ignored SIGCHLD. That is
 * safe here, since we have no signal handlers.
 */
static bool start(struct launch *launch, const char *const *argv)
{
	volatile int *error = &launch->outcome.start_error;
	/* NOLINTBEGIN(clang-analyzer-*fork) */
	pid_t pid = vfork();

	if (pid == 0) {
		*error = execute(launch, (char *const *)argv);
		_exit(EXIT_FAILURE);
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	if (pid < 0)
		launch->outcome = (struct outcome){ errno, .own_error = true };
	else if (*error)
		waitpid(pid, NULL, 0);
	launch->pid = pid;
	return !*error;
}

static void forget_unrelated(struct pids *unrelated, pid_t pid)
{
	FOR_EACH (child, &unrelated->list) {
		if (*child == pid)
			*child = 0;
	}
}

/* If only the command was stopped, the sampler was awake to see that. */
static void take_stop(struct launch *launch, int status, int64_t now_ns)
{
	bool whole_job = signals_take_continued(&launch->launcher->signals);
	struct pt_job_stop stop = { { launch->begin.process, launch->stop_ns },
		                    now_ns - launch->stop_ns };

	if (WIFCONTINUED(status) && whole_job && launch->recording &&
	    now_ns > launch->stop_ns)
		record_add(&launch->records, PT_JOB_STOP, &stop, sizeof stop);
	launch->stop_signal = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
	launch->stop_ns = now_ns;
}

static void take_status(struct launch *launch, pid_t pid, int status,
                        const struct rusage *usage)
{
	struct pt_stamp stamp = { launch->begin.process, clock_now() };
	int64_t elapsed_ns = (int64_t)(stamp.time_ns - launch->begin.time_ns);

	if (WIFSTOPPED(status) || WIFCONTINUED(status)) {
		if (pid == launch->pid)
			take_stop(launch, status, (int64_t)stamp.time_ns);
		return;
	}
	if (pid == launch->pid) {
		launch->outcome.status = status;
		launch->outcome.wall_ns = elapsed_ns;
		launch->end_ns = (int64_t)stamp.time_ns;
		launch->pid = 0;
	}
	if (pids_contain(&launch->unrelated, pid))
		forget_unrelated(&launch->unrelated, pid);
	else if (launch->recording)
		launch->outcome.cpu_ns +=
			record_reap(&launch->records, stamp, elapsed_ns, pid,
		                    status, usage);
}

/* Returns true if any child remains. */
static bool reap(struct launch *launch)
{
	struct rusage usage;
	int status;
	pid_t pid;

	while ((pid = wait4(-1, &status, WNOHANG | WUNTRACED | WCONTINUED,
	                    &usage)) > 0)
		take_status(launch, pid, status, &usage);
	if (launch->recording)
		recording_append(launch->recording, &launch->records);
	return pid == 0;
}

static void start_sampler(struct launch *launch)
{
	struct scan_scope scope = {
		.launcher_id = launch->begin.process,
		.start_ns = (int64_t)launch->begin.time_ns,
		.unrelated = &launch->unrelated,
		.trace = launch->recording->fd,
		.trace_path = launch->recording->path,
		.trace_offset = launch->recording->run_at,
	};

	if (!launch->sampler)
		launch->sampler = sampler_start(launch->recording, scope);
}

/* Returns true if any child remains. */
static bool wait_for_command(struct launch *launch)
{
	struct signals *signals = &launch->launcher->signals;
	int64_t due_ns = clock_now() + SAMPLER_INTERVAL_NS;
	bool children = true;

	while (launch->pid) {
		/* SIGSTOP can stop us at any point of the wait, unnoticed. */
		if (!launch->stop_signal)
			launch->stop_ns = (clock_now() + due_ns) / 2;
		signals_wait(signals, launch->pid, due_ns - clock_now());
		children = reap(launch);
		if (launch->pid && launch->stop_signal)
			signals_follow_stop(signals, launch->pid,
			                    launch->stop_signal);
		if (!launch->pid || clock_now() < due_ns)
			continue;
		due_ns = clock_now() + WATCH_INTERVAL_NS;
		if (launch->recording) {
			start_sampler(launch);
			recording_watch(launch->recording);
		}
	}
	return children;
}

static void list_children(struct proc *proc, struct pids *children)
{
	if (!proc_open(proc))
		proc_children(proc, &(struct proc_entry){ .pid = getpid() }, 1,
		              children);
}

/*
 * Lists the children that we have before the command starts: daemons of an
 * earlier run, or background jobs of a shell that exec'd us.
 */
static void list_unrelated(struct launch *launch)
{
	siginfo_t info;
	struct proc proc;

	VECTOR_PUSH(&launch->unrelated.list,
	            launch->launcher->signals.listener.pid);
	if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
		return;
	list_children(&proc, &launch->unrelated);
	proc_close(&proc);
}

static bool orphans_are_busy(const struct launch *launch)
{
	struct pids children = { 0 };
	struct proc_stat stat;
	struct proc proc;
	bool busy = false;

	list_children(&proc, &children);
	FOR_EACH (child, &children.list) {
		struct proc_entry orphan = { .pid = *child };

		/* A child with a session of its own is a daemon. */
		if (!pids_contain(&launch->unrelated, *child) &&
		    getsid(*child) == getsid(0) &&
		    proc_stat(&proc, &orphan, &stat) && !stat.asleep)
			busy = true;
	}
	VECTOR_RELEASE(&children.list);
	proc_close(&proc);
	return busy;
}

static void wait_for_orphans(struct launch *launch)
{
	int64_t deadline_ns = launch->end_ns + IDLE_GRACE_NS;

	start_sampler(launch);
	while (reap(launch)) {
		if (clock_now() < deadline_ns)
			signals_wait(&launch->launcher->signals, 0,
			             deadline_ns - clock_now());
		else if (deadline_ns < launch->end_ns + BUSY_GRACE_NS &&
		         orphans_are_busy(launch))
			deadline_ns += IDLE_GRACE_NS;
		else
			break;
	}
}

static void end_run(struct launch *launch)
{
	if (launch->sampler)
		launch->outcome.cpu_ns += sampler_stop(launch->sampler);
	recording_restore(launch->recording);

	struct pt_run_end end = {
		.stamp = { launch->begin.process, launch->end_ns },
		.cpu_ns = launch->outcome.cpu_ns,
		.status = launch->outcome.status,
	};
	record_machine(&launch->records,
	               machine_read(&launch->launcher->library), end.stamp);
	recording_append(launch->recording, &launch->records);

	const char *loss = recording_loss(launch->recording);
	if (loss)
		record_add_note(&launch->records, end.stamp, loss);
	record_add(&launch->records, PT_RUN_END, &end, sizeof end);
	recording_end_run(launch->recording, &launch->records);
}

static void name_trace(struct environment *environment, const char *path)
{
	struct stat root = { 0 }, mounts = { 0 };
	char view[40];

	stat(PT_VIEW_ROOT, &root);
	stat(PT_VIEW_MOUNTS, &mounts);
	snprintf(view, sizeof view, "%016" PRIx64 "%016" PRIx64,
	         pt_view_subject(path),
	         pt_view(root.st_dev, root.st_ino, mounts.st_ino));
	environment_set(environment, PT_OUTPUT_VARIABLE, path);
	environment_set(environment, PT_VIEW_VARIABLE, view);
}

static void record_label(struct launch *launch)
{
	struct pt_run_label label = { launch->begin, geteuid() };
	size_t mark = record_begin(&launch->records, &label, sizeof label);

	record_add_string(&launch->records, launch->launcher->label);
	record_end(&launch->records, mark, PT_RUN_LABEL);
}

struct outcome launch_untraced(struct launcher *launcher,
                               const char *const *argv)
{
	struct launch launch = { .launcher = launcher,
		                 .begin.time_ns = clock_now() };

	if (start(&launch, argv))
		wait_for_command(&launch);
	return launch.outcome;
}

/* A build of static programs would not say itself that --phases was on. */
static void record_phases_option(struct launch *launch)
{
	const char *value = environment_get(&launch->launcher->environment,
	                                    PT_PHASES_VARIABLE);

	if (value && *value && strcmp(value, "0") != 0)
		record_add(&launch->records, (enum pt_kind)PT_PRESET,
		           &launch->begin, sizeof launch->begin);
}

struct outcome launch_traced(struct launcher *launcher, const char *const *argv,
                             struct recording *recording)
{
	struct launch launch = { .launcher = launcher, .recording = recording };

	name_trace(&launcher->environment, recording->path);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	list_unrelated(&launch);
	struct pt_machine machine = machine_read(&launcher->library);
	launch.begin = record_run_begin(&launch.records, argv);
	record_label(&launch);
	record_machine(&launch.records, machine, launch.begin);
	record_markers(
		&launch.records, launch.begin,
		environment_get(&launcher->environment, PT_MARKERS_VARIABLE));
	record_phases_option(&launch);
	recording_begin_run(recording, &launch.records);

	if (start(&launch, argv)) {
		destination_commit(recording->destination);
		record_spawn(&launch.records, launch.begin, launch.pid);
		recording_append(recording, &launch.records);
		if (wait_for_command(&launch))
			wait_for_orphans(&launch);
		end_run(&launch);
	} else {
		recording_cancel_run(recording);
	}
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	buffer_release(&launch.records);
	VECTOR_RELEASE(&launch.unrelated.list);
	return launch.outcome;
}
