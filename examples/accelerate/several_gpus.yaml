# accelerate launch --config_file examples/accelerate/several_gpus.yaml -m zp_coref train zh
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 1
num_processes: 4
