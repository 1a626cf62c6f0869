-- https://github.com/openshift/machine-config-operator/issues/2059
-- A pool updates its emptiest nodes first, so that fewer pods move twice.
watch("mco", "pod")

---@param node node
instead("sortNodeList", function(node)
  return node.pods
end)
