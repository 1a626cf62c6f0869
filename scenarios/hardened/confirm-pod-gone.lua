-- client-go returns an empty pod with any error, and upstream takes its other UID for a successor's.

---@param err Error?
local function still_there(err)
  if err and err ~= "NotFound" then return done() end
end

after("Pods.Get", {within = "waitForDelete"}, still_there)
after("Pods.Get", {within = "evictPodsWithPVInternal"}, still_there)
