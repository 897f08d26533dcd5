#include "launch/launch.h"

#include "base/clock.h"
#include "launch/sampler/sampler.h"
#include "launch/trace_file/records.h"
#include "launch/trace_file/run_records.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define WATCH_INTERVAL_NS (250 * MILLISECOND)

/* An orphan, such as mold's child, gets a moment to end: more if it is busy. */
#define IDLE_GRACE_NS (20 * MILLISECOND)
#define BUSY_GRACE_NS (200 * MILLISECOND)

/* One command, from its start to its end. */
struct job {
	struct launcher *launcher;
	struct recording *recording; /* NULL if it is not traced */
	struct pt_stamp begin;
	struct buffer records;
	struct sampler *sampler;
	struct pids strangers; /* our children from before it */

	pid_t pid; /* 0 once it has ended */
	int stop_signal;
	struct outcome outcome;
	int64_t end_ns;
};

int launcher_open(struct launcher *launcher, struct error *err)
{
	*launcher = (struct launcher){ 0 };
	/* The command still finds them closed. */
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
static int execute(const struct job *job, char *const *argv)
{
	const struct launcher *launcher = job->launcher;

	signals_hand_back(&launcher->signals);
	if (job->recording)
		launcher->library.launch(
			argv, launcher->environment.entries.items,
			job->begin.process, job->begin.time_ns);
	else
		execvp(argv[0], argv);
	return errno;
}

/* posix_spawn cannot ignore SIGCHLD again, and we have no handlers to fear. */
static bool start(struct job *job, const char *const *argv)
{
	volatile int *error = &job->outcome.start_error;
	/* NOLINTBEGIN(clang-analyzer-*fork) */
	pid_t pid = vfork();

	if (pid == 0) {
		*error = execute(job, (char *const *)argv);
		_exit(EXIT_FAILURE);
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	if (pid < 0)
		job->outcome = (struct outcome){ errno, .own_error = true };
	else if (*error)
		waitpid(pid, NULL, 0);
	job->pid = pid;
	return !*error;
}

static void forget_stranger(struct pids *strangers, pid_t pid)
{
	FOR_EACH (stranger, &strangers->list) {
		if (*stranger == pid)
			*stranger = 0;
	}
}

static void take_status(struct job *job, pid_t pid, int status,
                        const struct rusage *usage)
{
	struct pt_stamp stamp = { job->begin.process, clock_now() };
	int64_t elapsed_ns = (int64_t)(stamp.time_ns - job->begin.time_ns);

	if (WIFSTOPPED(status) || WIFCONTINUED(status)) {
		if (pid == job->pid)
			job->stop_signal =
				WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
		return;
	}
	if (pid == job->pid) {
		job->outcome.status = status;
		job->outcome.wall_ns = elapsed_ns;
		job->end_ns = (int64_t)stamp.time_ns;
		job->pid = 0;
	}
	if (pids_hold(&job->strangers, pid))
		forget_stranger(&job->strangers, pid);
	else if (job->recording)
		job->outcome.cpu_ns += record_reap(
			&job->records, stamp, elapsed_ns, pid, status, usage);
}

/* Returns true if any child remains. */
static bool reap(struct job *job)
{
	struct rusage usage;
	int status;
	pid_t pid;

	while ((pid = wait4(-1, &status, WNOHANG | WUNTRACED | WCONTINUED,
	                    &usage)) > 0)
		take_status(job, pid, status, &usage);
	if (job->recording)
		recording_append(job->recording, &job->records);
	return pid == 0;
}

static void start_sampler(struct job *job)
{
	struct census_scope scope = {
		.author = job->begin.process,
		.start_ns = (int64_t)job->begin.time_ns,
		.strangers = &job->strangers,
		.trace = job->recording->fd,
		.trace_offset = job->recording->run_at,
	};

	if (!job->sampler)
		job->sampler = sampler_start(job->recording, scope);
}

/* Returns true if any child remains. */
static bool wait_for_command(struct job *job)
{
	struct signals *signals = &job->launcher->signals;
	int64_t due_ns = clock_now() + SAMPLER_INTERVAL_NS;
	bool children = true;

	while (job->pid) {
		signals_wait(signals, job->pid, due_ns - clock_now());
		children = reap(job);
		if (job->pid && job->stop_signal)
			signals_follow_stop(signals, job->pid,
			                    job->stop_signal);
		if (!job->pid || clock_now() < due_ns)
			continue;
		due_ns = clock_now() + WATCH_INTERVAL_NS;
		if (job->recording) {
			start_sampler(job);
			recording_watch(job->recording);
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

/* A daemon of an earlier run, or a job of the shell that we replaced. */
static void list_strangers(struct job *job)
{
	siginfo_t info;
	struct proc proc;

	VECTOR_PUSH(&job->strangers.list, job->launcher->signals.witness.pid);
	if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
		return;
	list_children(&proc, &job->strangers);
	proc_close(&proc);
}

static bool orphans_are_busy(const struct job *job)
{
	struct pids children = { 0 };
	struct proc_state state;
	struct proc proc;
	bool busy = false;

	list_children(&proc, &children);
	FOR_EACH (child, &children.list) {
		struct proc_entry orphan = { .pid = *child };

		/* One with a session of its own is a daemon. */
		if (!pids_hold(&job->strangers, *child) &&
		    getsid(*child) == getsid(0) &&
		    proc_state(&proc, &orphan, &state) && !state.asleep)
			busy = true;
	}
	VECTOR_RELEASE(&children.list);
	proc_close(&proc);
	return busy;
}

static void wait_for_orphans(struct job *job)
{
	int64_t deadline_ns = job->end_ns + IDLE_GRACE_NS;

	start_sampler(job);
	while (reap(job)) {
		if (clock_now() < deadline_ns)
			signals_wait(&job->launcher->signals, 0,
			             deadline_ns - clock_now());
		else if (deadline_ns < job->end_ns + BUSY_GRACE_NS &&
		         orphans_are_busy(job))
			deadline_ns += IDLE_GRACE_NS;
		else
			break;
	}
}

static void end_run(struct job *job)
{
	if (job->sampler)
		job->outcome.cpu_ns += sampler_stop(job->sampler);
	recording_restore(job->recording);

	struct pt_run_end end = {
		.stamp = { job->begin.process, job->end_ns },
		.cpu_ns = job->outcome.cpu_ns,
		.status = job->outcome.status,
	};
	const char *loss = recording_loss(job->recording);
	if (loss)
		record_add_note(&job->records, end.stamp, loss);
	record_add(&job->records, PT_RUN_END, &end, sizeof end);
	recording_end_run(job->recording, &job->records);
}

struct outcome launch_untraced(struct launcher *launcher,
                               const char *const *argv)
{
	struct job job = { .launcher = launcher, .begin.time_ns = clock_now() };

	if (start(&job, argv))
		wait_for_command(&job);
	return job.outcome;
}

struct outcome launch_traced(struct launcher *launcher, const char *const *argv,
                             struct recording *recording)
{
	struct job job = { .launcher = launcher, .recording = recording };

	environment_set(&launcher->environment, PT_OUTPUT_VARIABLE,
	                recording->path);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	list_strangers(&job);
	job.begin = record_run_begin(&job.records, argv);
	record_markers(
		&job.records, job.begin,
		environment_get(&launcher->environment, PT_MARKERS_VARIABLE));
	recording_begin_run(recording, &job.records);

	if (start(&job, argv)) {
		destination_commit(recording->destination);
		record_spawn(&job.records, job.begin, job.pid);
		recording_append(recording, &job.records);
		if (wait_for_command(&job))
			wait_for_orphans(&job);
		end_run(&job);
	} else {
		recording_cancel_run(recording);
	}
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	buffer_release(&job.records);
	VECTOR_RELEASE(&job.strangers.list);
	return job.outcome;
}
