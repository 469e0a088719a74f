-- Rewrites a message with what became of its photos and voice notes, unless it has been unsent meanwhile.
local c, held, fresh = leased()
if not held then return outcome('lease_lost') end
if not fresh then return proceed(c) end

if c.unfetched[1] == args.seq then
  table.remove(c.unfetched, 1)
  if args.entry then
    rewrite_event(c, args.seq, args.entry.json)
    index_terms(c, args.entry.terms, args.seq)
  end
  for _, message in ipairs(c.inbox) do
    if message.seq == args.seq then message.awaits_question = args.awaits_question or nil end
  end
end
c.fetch_tries = nil
return proceed(c)
