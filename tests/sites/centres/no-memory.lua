local function refuse(why)
  slurm.log_user(why)
  return slurm.ERROR
end

function slurm_job_submit(job, partitions, uid)
  if job.min_mem_per_node ~= nil or job.min_mem_per_cpu ~= nil or job.mem_per_tres ~= nil then
    return refuse("The options --mem, --mem-per-cpu and --mem-per-gpu are disabled here.")
  end
  if string.find(job.partition or "", ",") then
    return refuse("Give a single partition.")
  end
  local card = ({gpu_p5 = "a100", gpu_p6 = "h100"})[job.partition or ""]
  if card and not string.find(job.features or "", card) then
    return refuse("These nodes need the constraint " .. card .. ".")
  end
  if job.account ~= "abc@" .. (card or "v100") then
    return refuse("This account has no hours on those nodes.")
  end
  return slurm.SUCCESS
end

function slurm_job_modify(job, record, partitions, uid)
  return slurm.SUCCESS
end
