-- An earlier attempt, even one that seemed to fail, may have been served and pruned from the list.
-- Lowering the replicas for that machine again would cost another.
-- Cost: a read for each machine that is scaled down.

---@param pool pool
before("MachineDeployments.Update", {within = "scaleDownMachineDeployment"}, function(pool)
  local listed = (cache.get("pool", pool) or pool).trigger_deletion
  for name in pairs(pool.trigger_deletion) do
    if not listed[name] then
      local machine, err = api.get("machine", name)
      if err and err ~= "NotFound" then return err end
      if not machine or machine.deleting or machine.phase == "Failed" then
        pool.replicas = pool.replicas + 1
      end
    end
  end
end)
