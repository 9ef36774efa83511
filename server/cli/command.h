// The commands of the program. Each takes its own name as argv[0] and returns the exit status.
#pragma once

enum exit_status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_GATE_FAILED = 3,
    STATUS_GATE_UNDECIDED = 4,
};

enum exit_status serve_command(int argc, char **argv);
enum exit_status copy_command(int argc, char **argv);
enum exit_status info_command(int argc, char **argv);
enum exit_status top_command(int argc, char **argv);
enum exit_status convert_command(int argc, char **argv);
enum exit_status findings_command(int argc, char **argv);
enum exit_status compare_command(int argc, char **argv);
enum exit_status example_command(int argc, char **argv);
enum exit_status profile_command(int argc, char **argv);
