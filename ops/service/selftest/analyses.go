package selftest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/ledger"
)

// ranThrough fails if an analysis of the whole corpus crashed.
func ranThrough(own *Subject, analyses ...string) error {
	for _, name := range analyses {
		if faults := ledger.Faults.Under(own.Index, name); len(faults) > 0 {
			return errors.New(faults[0] + "; please report this")
		}
	}
	return nil
}

var schemaComponent = &Component{Name: "schema", Mandatory: true, Exercise: exerciseSchema, Check: checkSchema, Coverage: coverMigrations}

func exerciseSchema(mini *Subject) error {
	var orders struct {
		Stated []struct{ Columns []struct{ Name string } }
	}
	if err := mini.askInto(&orders, "schema", args{"table": "orders"}); err != nil {
		return err
	}
	if len(orders.Stated) != 1 || !slices.Equal(orders.Stated[0].Columns, []struct{ Name string }{{"id"}, {"item"}}) {
		return fmt.Errorf("after its migrations the table orders is %v, not id and item", orders.Stated)
	}
	return mini.expect("table_usage", args{"table": "orders", "access": "write"}, "in", `App\Orders::place`)
}

func checkSchema(own *Subject) (string, error) {
	tables, err := own.located("schema", nil)
	return fmt.Sprintf("tables and views: %d", tables), errors.Join(ranThrough(own, "schema"), err)
}

var routesComponent = &Component{Name: "routes", Mandatory: true, Exercise: exerciseRoutes, Check: checkRoutes, Coverage: coverRoutes}

func exerciseRoutes(mini *Subject) error {
	err := mini.expect("routes", nil, "method route handler", `GET /status App\OrderController::status`, `POST /shop/orders App\OrderController::store`)
	if err != nil {
		return err
	}
	var trace struct{ Routes []struct{ Verdict string } }
	if err := mini.askInto(&trace, "policy_trace", args{"route": "/shop/orders"}); err != nil {
		return err
	}
	if len(trace.Routes) != 1 || trace.Routes[0].Verdict != "guarded" {
		return fmt.Errorf("a route behind auth is %v, not guarded", trace.Routes)
	}
	return nil
}

func checkRoutes(own *Subject) (string, error) {
	routes, err := own.located("routes", nil)
	return fmt.Sprintf("routes: %d", routes), errors.Join(ranThrough(own, "routes"), err)
}
