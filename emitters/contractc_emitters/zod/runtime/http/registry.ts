import type { RouteShape } from "./calling";
import type { ClientOptions, RouteArgs, RouteData, RouteResult, RoutesClient } from "./client";
import { type SharedHeaders, type SharedNames, bindRoutes } from "./client";

export declare const routes: Record<string, RouteShape>;

/** Types that follow from the routes. They are kept here, so that none takes the name of a model. */
export declare namespace routes {
  type Name = keyof typeof routes;
  type Args<N extends Name> = RouteArgs<(typeof routes)[N]>;
  type Success<N extends Name> = RouteData<(typeof routes)[N]>;
  type Result<N extends Name> = RouteResult<(typeof routes)[N]>;
  type Failure<N extends Name = Name> = Extract<Result<N>, { ok: false }>["error"];
  type Options = ClientOptions;
  /** `Shared` names the headers that the client supplies. */
  type Client<Shared extends string = never> = RoutesClient<typeof routes, Shared>;
}

/** A function for each route, which checks its request, parses the reply and never throws. */
export function createClient<H extends SharedHeaders = {}>(options: ClientOptions<H>) {
  return bindRoutes(routes, options) as routes.Client<SharedNames<H>>;
}
