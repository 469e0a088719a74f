-- On some channels the echo of our send looks the same as a reply that staff wrote in the platform's inbox.
-- A message here is {id, text}. Its marks are digests that expire, so erasure need not find them.
-- An id outlasts the platform's redeliveries. A text covers a send whose answer, and so whose id, never came.
local SENT_ID_KEPT, SENT_TEXT_KEPT = 48 * HOUR, 2 * MINUTE

local function sent_mark(customer, kind, value) return key('seen', digest(customer .. ' sent ' .. kind .. value)) end

local function mark_as_ours(customer, message)
  if message.id then call('SET', sent_mark(customer, 'id ', message.id), 1, 'PX', SENT_ID_KEPT) end
  -- Every picture has the same empty text.
  if message.text ~= '' then call('SET', sent_mark(customer, 'text ', message.text), 1, 'PX', SENT_TEXT_KEPT) end
end

-- True if the echo is of one of our sends. One that is under way has then arrived. `c` may be nil.
local function is_ours(customer, c, echo)
  if echo.id and call('EXISTS', sent_mark(customer, 'id ', echo.id)) == 1 then return true end
  local item = c and c.outbox[1]
  local part = item and item.tried and item.parts[item.done + 1]
  -- A picture that is too large is sent as its address.
  if part and (echo.text == part.text or echo.text == part.picture) then
    note_part_id(c, item, echo.id)
    part_arrived(c)
    schedule(c)
    save(c)
  elseif call('EXISTS', sent_mark(customer, 'text ', echo.text)) == 0 then
    return false
  end
  mark_as_ours(customer, echo)
  return true
end
