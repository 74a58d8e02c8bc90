project('user', 'c')

sum = executable('sum', 'sum.c', dependencies: dependency('coheriq-kernels-1'), install: true)
test('sum', find_program('coheriq'), args: ['run', 'kernels=simd', '--', sum])
