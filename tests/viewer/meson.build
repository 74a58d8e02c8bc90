if 'viewer' not in built_examples
  subdir_done()
endif

test('duration', executable('test-duration', 'test-duration.c', dependencies: viewer_duration_dep), env: test_env, suite: 'viewer', kwargs: test_options)

# GTK keeps much until exit, which LeakSanitizer would report.
if not is_sanitized
  test('viewer', python, args: [pytest_args, files('test_viewer.py')], env: test_env, suite: ['viewer', 'slow'], kwargs: test_options)
endif
