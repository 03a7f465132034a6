# Run this on every machine, each with its own rank, and -o in a folder that they share:
# accelerate launch --config_file examples/accelerate/several_machines.yaml \
#   --machine_rank 0 --main_process_ip FIRST_MACHINE -m zp_coref train zh -o /shared/zh
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 2
num_processes: 8  # on all machines together
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
