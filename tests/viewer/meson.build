# GTK keeps much until exit, which LeakSanitizer would report.
if 'viewer' in built_examples and not is_sanitized
  test('viewer', python, args: [pytest_args, files('test_viewer.py')], env: test_env, suite: 'viewer', kwargs: test_options)
endif
