package inflect_test

import (
	"testing"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/schema/inflect"
)

func TestTableNames(t *testing.T) {
	for class, want := range map[string]string{
		"User": "users", "OrderCategory": "order_categories", "ApiKey": "api_keys", "SalesPerson": "sales_people", "Status": "statuses",
		"Address": "addresses", "Bookshelf": "bookshelves", "Analysis": "analyses", "Staff": "staff", "Box": "boxes", "Human": "humans",
		"Settings": "settings", "SMSLog": "s_m_s_logs", "Campus": "campuses", "Quota": "quotas", "Oauth2": "oauth2s", "UserEquipment": "user_equipment",
	} {
		if got := inflect.Plural(frameworks.With(nil), "eloquent", inflect.Snake(class)); got != want {
			t.Errorf("%s: got %s, want %s", class, got, want)
		}
	}
}

func TestLibraryWithoutDifferences(t *testing.T) {
	for name, want := range map[string]string{"staff": "staffs", "campus": "campus", "user_equipment": "user_equipments", "sales_person": "sales_people"} {
		if got := inflect.Plural(frameworks.With(nil), "gorm", name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
