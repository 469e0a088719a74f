-- What one customer may add to Redis in a day. An event counts with its marks and index entries.
local MAX_DAILY_BYTES, MAX_DAILY_BYTES_IF_BLOCKED, EVENT_OVERHEAD = 2 * 1024 * 1024, 32 * 1024, 500

-- Counts a customer's event against their daily bytes. False once those are used up.
local function take_room(c, entry)
  local today = usage_today(c)
  if today.bytes >= (c.blocked and MAX_DAILY_BYTES_IF_BLOCKED or MAX_DAILY_BYTES) then return false end
  today.bytes = today.bytes + #entry.json + EVENT_OVERHEAD
  return true
end
