foreach name : ['commands', 'exploring', 'plugin_files', 'search_path']
  test(name, python, args: [pytest_args, files(f'test_@name@.py')], suite: 'cli', kwargs: toy_test_options)
endforeach
