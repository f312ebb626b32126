# Shared by the scripts that use the grader from a shell.

expect() { # exit status, text in the output, command
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        printf '%s\n\n%s\n' "$output" "${*:3}: wanted status $1 and '$2', got status $status"
        exit 1
    fi
}
