# Each example adds its name, if what it needs was found.
built_examples = []

if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  foreach example : ['hello', 'vala', 'python/plugins', 'common', 'melspec', 'heat', 'viewer']
    subdir(example)
  endforeach
endif
