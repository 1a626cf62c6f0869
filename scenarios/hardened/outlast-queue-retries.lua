-- A queue drops a key after 15 failures, and these passes fail before they have planned the next.

---@param err Error?
---@param object pool|machineset
local function again(err, object)
  if err and err ~= "NotFound" then requeue(object, "1m") end
end

after("MachineDeployments.Get", {within = "reconcileClusterMachineDeployment"}, again)
after("MachineSets.Get", {within = "reconcileClusterMachineSet"}, again)

---@param err Error?
---@param machine machine
after("Machines.Delete", {within = "triggerMachineDeletion"}, function(err, machine)
  local node = err and cache.get("node", machine)
  if node then again(err, node) end
end)
