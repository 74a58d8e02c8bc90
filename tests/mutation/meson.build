libparcel = shared_library('parcel', 'parcel.c', dependencies: coheriq_dep)

mutation_fixtures = [
  executable('active-engine', 'active-engine.c', dependencies: coheriq_dep),
  shared_module('mutant', 'mutant.c', dependencies: [kernels_dep, m_dep]),
  shared_module('parcel-mutant', 'parcel-mutant.c', link_with: libparcel, dependencies: [coheriq_dep, m_dep]),
]

foreach name : ['kernels', 'parcel'] + (have_introspection and not is_sanitized ? ['records'] : [])
  test(
    'mutation-' + name,
    python,
    args: [pytest_args, files(f'test_@name@.py')],
    env: test_env,
    suite: ['mutation', 'slow'],
    priority: 1,
    kwargs: test_options + {'depends': runtime_targets + mutation_fixtures},
  )
endforeach
