-- A set's status lags, so the surge also counts the machines that the set has been told to have.

---@param reported integer
---@param set machineset
after("GetActualReplicaCountForMachineSets", function(reported, set)
  return math.max(reported, set.replicas)
end)
