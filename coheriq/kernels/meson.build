kernels_headers = files(
  'coheriq-kernels-array.h',
  'coheriq-kernels-domain.h',
  'coheriq-kernels-dtype.h',
  'coheriq-kernels-error.h',
  'coheriq-kernels-functions.h',
  'coheriq-kernels-scheduler.h',
  'coheriq-kernels-threads.h',
)

kernels_sources = files(
  'coheriq-kernels-array.c',
  'coheriq-kernels-bytes.c',
  'coheriq-kernels-call.c',
  'coheriq-kernels-create.c',
  'coheriq-kernels-dense.c',
  'coheriq-kernels-divergent.c',
  'coheriq-kernels-domain.c',
  'coheriq-kernels-dtype.c',
  'coheriq-kernels-elementwise.c',
  'coheriq-kernels-error.c',
  'coheriq-kernels-fft.c',
  'coheriq-kernels-host-array.c',
  'coheriq-kernels-job.c',
  'coheriq-kernels-memory.c',
  'coheriq-kernels-pairs.c',
  'coheriq-kernels-reduction.c',
  'coheriq-kernels-scan.c',
  'coheriq-kernels-scheduler.c',
  'coheriq-kernels-stencil.c',
  'coheriq-kernels-threads.c',
  'coheriq-kernels-walk.c',
)

reference_sources = files(
  'reference/dense.c',
  'reference/divergent.c',
  'reference/elementwise.c',
  'reference/fft.c',
  'reference/host.c',
  'reference/operands.c',
  'reference/pairs.c',
  'reference/reduction.c',
  'reference/scan.c',
  'reference/stencil.c',
  'reference/transform.c',
)

check_sources = files(
  'checks/arrays.c',
  'checks/call.c',
  'checks/check.c',
  'checks/data.c',
  'checks/dense.c',
  'checks/divergent.c',
  'checks/elementwise.c',
  'checks/errors.c',
  'checks/fourier.c',
  'checks/judge.c',
  'checks/list.c',
  'checks/operand.c',
  'checks/pairs.c',
  'checks/problem.c',
  'checks/reduction.c',
  'checks/stencil.c',
  'checks/workloads.c',
)

install_headers(kernels_headers, subdir: headers_subdir / 'kernels')
