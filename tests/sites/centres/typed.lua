function slurm_job_submit(job, partitions, uid)
  if not string.find(job.tres_per_node or "", "gpu:%a") then
    slurm.log_user("Error 12: name a GPU type.")
    return slurm.ERROR
  end
  if job.qos == nil then
    slurm.log_user("Error 3: all jobs must give a QoS.")
    return slurm.ERROR
  end
  if job.num_tasks == slurm.NO_VAL then
    slurm.log_user("Error 7: GPU jobs must give --ntasks.")
    return slurm.ERROR
  end
  return slurm.SUCCESS
end

function slurm_job_modify(job, record, partitions, uid)
  return slurm.SUCCESS
end
