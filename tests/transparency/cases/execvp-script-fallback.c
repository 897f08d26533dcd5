// what: execvp and execlp hand a script without #! to the shell; execv does not.
// runs: 2
#include "case.h"

int main(void)
{
	write_file("script", "leaf say \"$0 $# $1\"\nexit 44\n", 0755);
	CHECK(IN_CHILD(execvp("./script", ARGV("script", "one", "two"))) ==
	      EXITED(44));
	CHECK(IN_CHILD(execlp("./script", "script", "one", NULL)) ==
	      EXITED(44));
	CHECK(IN_CHILD(execv("./script", ARGV("script"))) == EXITED(ENOEXEC));
	return failures;
}
