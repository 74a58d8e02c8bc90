locale_env = test_env
locale_env.set('BUILT_ENGINES', ' '.join(built_engines))
locale_options = test_options + {'env': locale_env, 'suite': 'locale'}

# The engines' own suites run them under the sanitizers, with the suppressions that drivers need.
if 'melspec' in built_examples and not is_sanitized
  test('decimal-comma', python, args: [pytest_args, files('test_decimal_comma.py')], kwargs: locale_options)
endif

if translations.length() > 0 and not is_sanitized
  test('translations', python, args: [pytest_args, files('test_translations.py')], kwargs: locale_options)
endif
