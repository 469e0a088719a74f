-- Ends a turn in which the customer answered a summary. No model wrote the reply, so staff cannot cancel it.
-- A pause lets such a turn run for any message that may be an answer; `pass` ends it if the message was none.
local c, held, fresh = leased()
if not held then return outcome('lease_lost') end
if not fresh then return proceed(c) end

local function is_read(message) return filter(args.reads, function(seq) return seq == message.seq end)[1] end

local on = {}

-- The messages were no answer after all, and wait for staff.
function on.pass()
  for _, message in ipairs(filter(c.inbox, is_read)) do message.answer = nil end
  c.tries = nil
end

-- If anything that the turn read has changed, nothing is written and the turn runs again.
-- Whatever staff do to the chat's orders, requests or draft is told to it, and so moves the transcript's end.
function on.settle()
  local reads = filter(c.inbox, is_read)
  local is_current = not c.turn_outdated and #reads == #args.reads and (args.is_tap or #reads == #c.inbox)
    and args.settings_version == (shop_settings()[2] or nil) and args.last_said == c.history[#c.history]
  local write = is_current and prepare_update(args.update, c)
  if not write then
    c.tries = (c.tries or 0) + 1
    return
  end
  c.inbox = filter(c.inbox, function(message) return not is_read(message) end)
  for _, message in ipairs(reads) do remember(c, message.seq) end
  write()
  queue_answer(c, args.reply, { asked_at = reads[1].at })
  c.tries, c.retry_at = nil, nil
end

on[args.operation]()
return proceed(c)
