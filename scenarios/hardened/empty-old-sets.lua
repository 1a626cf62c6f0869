-- A set never deletes a machine that is labelled as just moved, and only the newest set loses that label.
-- Cost: two reads before each such deletion.

---@param err Error?
---@param listed machineset
after("reconcileClusterMachineSet", {replicas = 0}, function(err, listed)
  for _, machine in ipairs(err and {} or cache.list("machine", listed)) do
    if machine.in_place_update == "UpdateSuccessful" and not machine.deleting then
      local pool, live = api.get("pool", listed), api.get("machine", machine)
      if not pool or not live then return "InternalError" end
      if pool.template ~= listed.template and live.set == listed.name then err = api.delete(live) or err end
    end
  end
  return err
end)
