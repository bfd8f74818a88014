-- Argo CD's health check for every Taintkeeper kind. It reads the conditions that kstatus reads.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the Taintkeeper operator to see this generation" }
end

local ready, stalled
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    ready = condition
  elseif condition.type == "Stalled" and condition.status == "True" then
    stalled = condition
  end
end

if stalled ~= nil then
  return { status = "Degraded", message = stalled.message }
elseif ready == nil then
  return { status = "Progressing", message = "Waiting for the Ready condition" }
elseif ready.reason == "Paused" then
  return { status = "Suspended", message = ready.message }
elseif ready.status == "True" then
  return { status = "Healthy", message = ready.message }
end
return { status = "Progressing", message = ready.message }
