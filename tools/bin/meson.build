python_path = run_command(python, '-c', 'import shlex, sys; print(shlex.quote(sys.executable), end="")', check: true)
configure_file(input: 'python3.in', output: 'python3', configuration: {'PYTHON': python_path.stdout()})
