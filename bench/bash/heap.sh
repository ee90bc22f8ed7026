# Indexed arrays and arithmetic: a heap sort.
# shellcheck shell=bash
sift() {
  local parent=$1 end=$2 child kept
  while (((child = 2 * parent + 1) < end)); do
    ((child + 1 < end && heap[child + 1] > heap[child] && child++))
    ((heap[parent] >= heap[child])) && break
    kept=${heap[parent]} heap[parent]=${heap[child]} heap[child]=$kept parent=$child
  done
}
for ((i = 0; i < 2000; i++)); do heap+=($((i * 7919 % 2003))); done
for ((i = 999; i >= 0; i--)); do sift "$i" 2000; done
for ((i = 1999; i > 0; i--)); do
  top=${heap[0]} heap[0]=${heap[i]} heap[i]=$top
  sift 0 "$i"
done
echo "${heap[*]:0:5} ${heap[-1]}"
