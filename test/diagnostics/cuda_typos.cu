// Needing the toolkit excuses a function's errors, but no other function's.
// RUN: not %kernelbind generate %s --bind-all -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
__global__ void kernel(int* data, int n) { data[0] = n; }

void excused() { cudaDeviceReset(); }

void launch(int* data) {
  // CHECK: cuda_typos.cu:[[@LINE+3]]:12: error: use of undeclared identifier 'blocks' [KB0001]
  // CHECK-NEXT: kernel<<<blocks,
  // CHECK: cuda_typos.cu:[[@LINE+3]]:3: error: no matching function for call to 'kernel' [KB0001]
  kernel<<<blocks,
           32>>>(data, 1);
  kernel
      <<<1,
         1>>>(data);
}
