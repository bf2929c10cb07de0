<?xml version="1.0" encoding="utf-8"?>
<!-- build.sh adds the version and the API levels. An abstract socket needs no permission. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.framemon.scenes">
    <uses-feature android:glEsVersion="0x00020000" android:required="true" />
    <uses-feature android:name="android.hardware.touchscreen" android:required="false" />
    <application
        android:label="framemon scenes"
        android:allowBackup="false"
        android:extractNativeLibs="false"
        android:hasCode="false">
        <!-- With configChanges, a rotation resizes the window and does not restart the activity. -->
        <activity
            android:name="android.app.NativeActivity"
            android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|density|keyboard|keyboardHidden|navigation|uiMode"
            android:exported="true"
            android:launchMode="singleTask"
            android:showWhenLocked="true"
            android:theme="@android:style/Theme.NoTitleBar.Fullscreen"
            android:turnScreenOn="true">
            <meta-data android:name="android.app.lib_name" android:value="framemon_scenes" />
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
    </application>
</manifest>
