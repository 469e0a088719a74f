local PAUSE = 30 * MINUTE

-- Silences the bot from `from` on.
local function pause(c, from)
  c.paused_until = math.max(c.paused_until or 0, from + PAUSE)
  call('ZADD', key('paused'), stamp(), c.no)
  cancel_replies(c)
  needed_staff(c)
end

-- A view says what staff had in front of them when they acted: `shows(message)`, and the flags raised
-- before `flags_before`. Whatever else there is stays waiting.

-- A console page, which showed the log up to the seq `seen`.
local function page_view(c, seen)
  local first_unseen = seen < c.next and read_event(c, math.max(seen, c.first))
  return {
    shows = function(message) return message.seq < seen end,
    flags_before = first_unseen and tonumber(string.match(first_unseen, '%d+')) or math.huge,
  }
end

-- A platform's inbox, where someone sent a reply at `at`. A message of its last seconds came while they typed.
local function inbox_view(c, at)
  local shown_before = at - 5 * SECOND
  return {
    shows = function(message) return message.sent_at < shown_before end,
    flags_before = (c.last_heard or 0) < shown_before and math.huge or shown_before,
  }
end

local function clear_flags(c, view) unflag(c, function(_, raised) return raised < view.flags_before end) end

-- Counts the messages in view as answered, also those that an unsent reply of the bot's would have answered.
local function take_messages(c, view)
  local function still_waits(message) return not view.shows(message) end
  for _, message in ipairs(filter(c.inbox, view.shows)) do remember(c, message.seq) end
  c.inbox = filter(c.inbox, still_waits)
  for _, item in ipairs(c.outbox) do item.reads = item.reads and filter(item.reads, still_waits) end
end

local function staff_replied(c, view, at)
  take_messages(c, view)
  clear_flags(c, view)
  c.introduced, c.overflowed, c.tries = nil
  pause(c, at)
end
