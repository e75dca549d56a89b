// The payloads' schemas in plain Zod, with only its built-in checks.
import * as z from "zod";

const dateTime = z.iso.datetime({ offset: true, local: true });

export const FlatSchema = z.object({
  id: z.int().min(1),
  name: z.string().min(1).max(100),
  email: z.string().max(200),
  age: z.int().min(0).max(150),
  score: z.number().min(0),
  active: z.boolean(),
  role: z.enum(["admin", "user", "guest"]),
  city: z.string(),
  visits: z.int(),
  bio: z.string().nullable().default(null),
});

const address = z.object({
  street: z.string().min(1),
  city: z.string(),
  zip: z.string().regex(/^[0-9]{5}$/),
});

const item = z.object({
  sku: z.string().regex(/^[A-Z]{3}-[0-9]{4}$/),
  name: z.string().min(1).max(100),
  quantity: z.int().min(1),
  price: z.number().gt(0),
  added: dateTime,
  note: z.string().nullable().default(null),
});

export const OrderSchema = z.object({
  id: z.string().regex(/^ord_[a-z0-9]{8}$/),
  created: dateTime,
  status: z.enum(["new", "paid", "sent"]),
  shipping: address,
  billing: address,
  items: z.array(item).min(1),
});

const event = z.object({ at: z.int().min(0), user: z.string().min(1), target: z.string(), count: z.int() });
const variants = ["click", "view", "purchase", "login", "failure"].map((tag) => event.extend({ type: z.literal(tag) }));

export const EventsSchema = z.object({ events: z.array(z.discriminatedUnion("type", variants)) });
