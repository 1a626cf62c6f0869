-- Upstream passes over every preserved machine, though it means only the Failed ones.
local JOINING = {[""] = true, Pending = true, CrashLoopBackOff = true}

---@param may boolean
---@param machine machine
after("canMarkMachineFailed", function(may, machine)
  for _, other in ipairs(may and cache.list("machine", machine) or {}) do
    if other.preserved and JOINING[other.phase] then return false end
  end
end)
