examples_env = test_env
examples_env.set('BUILT_ENGINES', ' '.join(built_engines))
examples_options = test_options + {'env': examples_env, 'suite': 'examples'}

if 'melspec' in built_examples
  test('picture', executable('test-picture', 'test-picture.c', dependencies: picture_dep), kwargs: examples_options)
  test('audio', executable('test-audio', 'test-audio.c', dependencies: melspec_dep), kwargs: examples_options)
  test('melspec-formats', python, args: [pytest_args, files('test_melspec_formats.py')], kwargs: examples_options + {'suite': ['examples', 'slow']})
  test('melspec-levels', python, args: [pytest_args, files('test_melspec_levels.py')], kwargs: examples_options)
  test('melspec-files', python, args: [pytest_args, files('test_melspec_files.py')], kwargs: examples_options)
endif

test(
  'trace',
  python,
  args: [pytest_args, files('test_trace.py')],
  kwargs: examples_options + {
    'depends': [runtime_targets, executable('traced', 'traced.c', dependencies: kernels_dep)],
  },
)

if have_python and not is_sanitized
  test('programs', python, args: [pytest_args, files('test_programs.py')], kwargs: examples_options)
endif
