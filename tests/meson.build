test_variables = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'gc-friendly',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'COLUMNS': '',
  # Nothing of the user's takes part, and nothing lands in their home or in the source tree.
  'COHERIQ_PLUGIN_PATH': '',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'home' / 'cache',
  'XDG_DATA_HOME': meson.current_build_dir() / 'home' / 'data',
  'PYTHONDONTWRITEBYTECODE': '1',
  'ASAN_OPTIONS': 'allocator_may_return_null=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'lsan.supp'),
  'TSAN_OPTIONS': 'suppressions="@0@"'.format(meson.current_source_dir() / 'tsan.supp'),
}

# Assigning it to another variable makes a copy, to which a test can add.
test_env = environment(test_variables)
foreach variable, dirs : build_paths
  if dirs.length() > 0
    test_env.prepend(variable, dirs)
  endif
endforeach

# Every test speaks TAP:
#   test(NAME, PROGRAM, env: test_env, suite: PART, kwargs: test_options)
#   test(NAME, python, args: [pytest_args, files(FILE)], env: test_env, suite: PART, kwargs: test_options)
# A test that cannot run in the sanitizer build is left out of it with `if not is_sanitized`.
test_options = {'protocol': 'tap', 'depends': runtime_targets, 'timeout': 600}
pytest_args = ['-m', 'pytest', '--tap', '-p', 'no:cacheprovider', '--rootdir', meson.current_source_dir(), '--confcutdir', meson.current_source_dir()]
is_sanitized = get_option('b_sanitize') != 'none'

# A test that takes long is also in the suite `slow`, which runs only when it is asked for.
add_test_setup('quick', exclude_suites: 'slow', is_default: true)

foreach part : [
  'plugins',
  'core',
  'cli',
  'kernels',
  'cpu',
  'vulkan',
  'mpi',
  'select',
  'mutation',
  'python',
  'adopted',
  'languages',
  'examples',
  'viewer',
  'guides',
  'locale',
  'adoption',
  'abuse',
  'bench',
]
  subdir(part)
endforeach
