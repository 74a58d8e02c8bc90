# The tests in distcheck/ rebuild the project or take long, and are run by `./dev distcheck`.
adoption_tests = ['new']

if find_program('groff', required: false).found()
  adoption_tests += 'manual'
endif

# These build programs of their own, which would lack the sanitizers' run-time library.
if not is_sanitized and 'hello' in built_examples
  adoption_tests += ['new_c'] + (have_python and have_introspection ? ['new_python'] : [])
endif

foreach name : adoption_tests
  test(name, python, args: [pytest_args, files('test_@0@.py'.format(name))], env: test_env, suite: name.startswith('new_') ? ['adoption', 'slow'] : 'adoption', kwargs: test_options)
endforeach
