name: Activity Discovery
