conformance = executable('coheriq-conformance', 'main.c', link_with: libchecks, dependencies: [kernels_dep, m_dep])
